"""Runs fill.py on the stores that the environment names, as a LightRAG server would open them.

python -m benchmarks.fill_any_store MODELS_URL NOTES      (in the lab's folder)
"""

import asyncio
import os
import sys
from functools import partial
from typing import Any
from unittest.mock import patch

from lightrag import LightRAG
from lightrag.utils import EmbeddingFunc

import fill

STORES = ["kv_storage", "doc_status_storage", "vector_storage", "graph_storage"]


def open_stores(**settings: Any) -> LightRAG:
    stores = {store: name for store in STORES if (name := os.environ.get(f"LIGHTRAG_{store.upper()}"))}
    rag = LightRAG(**settings, **stores)
    upsert = rag.chunks_vdb.upsert

    async def upsert_with_tokens(rows: dict[str, dict]) -> None:
        await upsert({key: row | {"tokens": len(rag.tokenizer.encode(row["content"]))} for key, row in rows.items()})

    rag.chunks_vdb.upsert = upsert_with_tokens
    return rag


if __name__ == "__main__":
    # PostgreSQL names its vector tables after the model, and wants each chunk's length beside its vector.
    with patch.multiple(fill, LightRAG=open_stores, EmbeddingFunc=partial(EmbeddingFunc, model_name=fill.MODEL)):
        asyncio.run(fill.fill("rag_storage", sys.argv[1], int(sys.argv[2])))
