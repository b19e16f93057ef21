from tether.channels.splitting import length, split


def test_a_text_is_cut_at_the_largest_boundary_that_fits():
    assert split("One. Two.\n\nThree. Four.", 18) == ["One. Two.", "Three. Four."]
    assert split("ერთი ორი სამი. ოთხი ხუთი.", 20) == ["ერთი ორი სამი.", "ოთხი ხუთი."]
    assert split(" \n", 20) == []


def test_an_emoji_counts_twice_and_is_never_cut():
    parts = split("😀" * 25, 11)

    assert "".join(parts) == "😀" * 25
    assert max(map(length, parts)) == 10


def test_the_part_under_the_buttons_has_its_own_limit():
    assert split("First part here.\n\nSecond part.", 100, 20) == [
        "First part here.",
        "Second part.",
    ]
