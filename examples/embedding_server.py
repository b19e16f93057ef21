"""Serves a sentence-transformers model as OpenAI's /v1/embeddings, on 127.0.0.1:8090.

pip install sentence-transformers fastapi uvicorn
python embedding_server.py sentence-transformers/LaBSE [PORT]
"""

import sys

import uvicorn
from fastapi import Body, FastAPI
from sentence_transformers import SentenceTransformer

app = FastAPI()
model = SentenceTransformer(sys.argv[1])


@app.post("/v1/embeddings")
def embed(input: list[str] = Body(embed=True)) -> dict[str, object]:  # noqa: B008
    vectors = model.encode(input).tolist()
    return {"data": [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]}


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[2]) if sys.argv[2:] else 8090, access_log=False)
