import json
import logging

from tether.plumbing.logs import JsonFormatter


def test_a_failure_is_logged_by_type_and_place_without_its_text():
    try:
        int("my card is 4111")
    except ValueError as error:
        caught = (ValueError, error, error.__traceback__)
    record = logging.LogRecord("tether", logging.ERROR, "", 0, "A step\nfailed", (), caught)

    [line] = JsonFormatter().format(record).splitlines()

    assert "4111" not in line.replace(__file__, "")
    assert json.loads(line)["error"] == "ValueError"
    assert json.loads(line)["trace"][0].startswith(__file__)
