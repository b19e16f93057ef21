from typing import Annotated

from email_validator import validate_email
from pydantic import AfterValidator, Field

from tether.plumbing.smtp import ENCODED_WORD
from tether.tenancy.owners import MAX_ID_LENGTH


def _normal(typed: str) -> str:
    try:
        email = validate_email(typed.strip(), allow_smtputf8=False, check_deliverability=False)
    except ValueError as error:
        raise ValueError(str(error).removesuffix(".")) from None
    if email.ascii_email is None or ENCODED_WORD in email.ascii_email:
        raise ValueError("write the address alone, as in name@shop.example")
    return email.ascii_email.lower()


Email = Annotated[str, Field(max_length=MAX_ID_LENGTH), AfterValidator(_normal)]
