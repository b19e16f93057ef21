"""Putting documents into a running Tether, and finding them again."""

from tests.product import eventually, ok

OWN, GLOBAL = "/v1/knowledge", "/v1/admin/knowledge"

RETURNS = "You can return an order within 30 days of delivery, unused and in its packaging."
DELIVERY = "Couriers deliver from Monday to Saturday. Shipping costs 5 GEL in Tbilisi."


async def settled(client, document, path=OWN):
    async def probe():
        found = ok(await client.get(f"{path}/{document['id']}"))
        return found["status"] != "indexing" and found

    return await eventually(probe)


async def add(client, title, text, path=OWN, **fields):
    sent = ok(await client.post(path, json={"title": title, "text": text, **fields}))
    return await settled(client, sent, path)


async def replace(client, document, **fields):
    return await settled(client, ok(await client.put(f"{OWN}/{document['id']}", json=fields)))


async def upload(client, filename, content, **fields):
    sent = ok(await client.post(OWN, files={"file": (filename, content)}, data=fields))
    return await settled(client, sent)


async def search(client, query, **fields):
    return ok(await client.post(f"{OWN}/search", json={"query": query, **fields}))["results"]


async def titles(client, query, **fields):
    return [result["title"] for result in await search(client, query, **fields)]
