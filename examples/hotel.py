"""A small hotel's API: an ordinary FastAPI app. Run it with `uvicorn examples.hotel:app`."""

import os
import secrets
from typing import Annotated, Literal

from fastapi import Depends, FastAPI, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel

TOKEN = os.environ.get("HOTEL_TOKEN", "hotel-secret")


class Room(BaseModel):
    name: str
    beds: int
    price: int


class Booking(BaseModel):
    id: int
    guest_id: str
    room: str
    nights: int
    status: Literal["confirmed", "cancelled"] = "confirmed"


ROOMS = [Room(name="Garden", beds=2, price=140), Room(name="Attic", beds=1, price=90)]
BOOKINGS = {
    501: Booking(id=501, guest_id="guest-1", room="Garden", nights=3),
    502: Booking(id=502, guest_id="guest-2", room="Attic", nights=1),
}


def authorize(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> None:
    if not secrets.compare_digest(given.credentials.encode(), TOKEN.encode()):
        raise HTTPException(401, "Wrong token.")


app = FastAPI(title="Hotel", dependencies=[Depends(authorize)])


@app.get("/rooms", tags=["rooms"])
def list_rooms() -> list[Room]:
    """The rooms, with their beds and price per night."""
    return ROOMS


@app.get("/bookings/{booking_id}", tags=["bookings"])
def get_booking(booking_id: int) -> Booking:
    """One booking: its room, nights and status."""
    if booking_id not in BOOKINGS:
        raise HTTPException(404, "There is no such booking.")
    return BOOKINGS[booking_id]


@app.post("/guests/{guest_id}/bookings/{booking_id}/cancel", tags=["bookings"])
def cancel_booking(guest_id: str, booking_id: int) -> Booking:
    """Cancel a booking."""
    booking = get_booking(booking_id)
    if booking.guest_id != guest_id:
        raise HTTPException(404, "This guest has no such booking.")
    booking.status = "cancelled"
    return booking
