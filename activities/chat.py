from dataclasses import dataclass

from temporalio import activity

from models.contracts.channel import ChatRef, Received
from tether.channels.receiving import Receiver
from tether.channels.sending import Sender


@dataclass(frozen=True)
class ChatActivities:
    receiver: Receiver
    sender: Sender

    @activity.defn
    async def receive_from_chat(self, chat: ChatRef) -> Received:
        return await self.receiver.receive(chat)

    @activity.defn
    async def send_to_chat(self, chat: ChatRef) -> float | None:
        return await self.sender.send(chat)
