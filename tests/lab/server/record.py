"""Records how real LightRAG servers answer, into tests/fixtures/lightrag/VERSION/.

    python3 tests/lab/server/record.py VERSION PORT      (wipes the lab on PORT, before and after)

Each exchange is one file, NAME.json: `request`, `status`, `headers`, `body`. scenario.json lists
them in order with the faults between them; tests/it/fake_contract.rs replays that on the fake.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from gateway import direct, http

HERE = Path(__file__).resolve().parent
HEADERS = ("content-type", "retry-after", "x-new-token")
TOKEN = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+")
KEYWORDS = {"hl_keywords": ["invoices"], "ll_keywords": ["Billing Service"]}
BILLING = "The Billing Service stores invoices in PostgreSQL. See /pay?x=1&amp;copy=2 for details."
LONG = " ".join(f"line {number} of the harbour log says the tide was calm." for number in range(120))


class Recorder:
    def __init__(self, version: str, port: int) -> None:
        self.version, self.port = version, port
        self.url = f"http://127.0.0.1:{port}"
        self.folder = HERE.parents[1] / "fixtures" / "lightrag" / version
        self.steps: list[dict[str, Any]] = []
        self.credentials: dict[str, str] = {}

    def lab(self, verb: str, **env: str) -> None:
        subprocess.run([HERE / "lab", verb, str(self.port), self.version], env=os.environ | env, check=True)

    def restart(self, **env: str) -> None:
        self.lab("kill")
        self.lab("up", **env)
        self.steps.append({"restart": env})

    def models(self, **faults: float) -> None:
        """Sets these faults and ends all others."""
        healthy = {"llm_delay": 0, "llm_status": 200, "embed_delay": 0, "embed_status": 200}
        http(f"http://127.0.0.1:{self.port + 1}/control", healthy | faults)
        self.steps.append({"models": faults})

    def wait(self, until: str = "idle") -> None:
        """Until the pipeline has stayed idle for a second, or a document is `processing`."""
        streak = 0
        for _ in range(1200):
            counts = http(f"{self.url}/documents/status_counts")["status_counts"]
            if until == "processing":
                streak = 5 if counts.get("processing") else 0
            else:
                streak = 0 if http(f"{self.url}/documents/pipeline_status")["busy"] else streak + 1
            if streak == 5:
                self.steps.append({"wait": until})
                return
            time.sleep(0.2)
        raise SystemExit(f"{self.version} never became {until}")

    def record(self, name: str, route: str, body: Any = None, form: dict[str, str] | None = None) -> Any:
        method, path = route.split(" ")
        sent: dict[str, Any] = {"method": method, "path": path, "headers": self.credentials}
        headers, data = dict(self.credentials), None
        if form is not None:
            sent["form"], data = form, urllib.parse.urlencode(form).encode()
        elif body is not None:
            sent["body"], data = body, json.dumps(body).encode()
            headers["content-type"] = "application/json"
        try:
            reply = direct.open(urllib.request.Request(self.url + path, data, headers, method=method), timeout=180)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            text = reply.read().decode()
        answer = json.loads(text) if "json" in reply.headers["content-type"] else text
        kept = {header: reply.headers[header] for header in HEADERS if header in reply.headers}
        self.write(name, {"request": sent, "status": reply.status, "headers": kept, "body": shortened(answer)})
        self.steps.append({"exchange": name})
        return answer

    def write(self, name: str, value: Any) -> None:
        text = json.dumps(value, ensure_ascii=False, indent=1)
        text = re.sub(rf'/[^" ]*/run-{self.port}', "/lightrag", TOKEN.sub("recorded-token", text))
        text = text.replace(f"127.0.0.1:{self.port + 1}", "models.invalid")
        (self.folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")

    def insert(self, name: str, source: str, text: str) -> str:
        reply = self.record(name, "POST /documents/text", {"text": text, "file_source": source})
        return str(reply.get("track_id"))

    def track(self, name: str, track_id: str) -> list[dict[str, Any]]:
        return list(self.record(name, f"GET /documents/track_status/{track_id}")["documents"])

    def retrieve(self, name: str, query: str, mode: str, **more: Any) -> None:
        self.record(name, "POST /query/data", {"query": query, "mode": mode, **more})

    def answer(self, name: str, query: str, **more: Any) -> None:
        self.record(name, "POST /query", {"query": query, "mode": "mix", **more})

    def page(self, name: str, **more: Any) -> None:
        self.record(name, "POST /documents/paginated", {"page": 1, "page_size": 10, **more})

    def delete(self, name: str, ids: list[str]) -> None:
        self.record(name, "DELETE /documents/delete_document", {"doc_ids": ids, "delete_llm_cache": True})


def shortened(body: Any) -> Any:
    """The pipeline's history grows without bound and says nothing that its last lines do not."""
    if isinstance(body, dict) and body.get("history_messages"):
        return body | {"history_messages": body["history_messages"][-2:]}
    return body


def empty_server(r: Recorder) -> None:
    r.record("health", "GET /health")
    r.record("auth_status", "GET /auth-status")
    r.record("counts_empty", "GET /documents/status_counts")
    r.record("route_unknown", "GET /no/such/route")
    r.page("paginated_empty")
    r.track("track_unknown", "insert_unknown")
    r.retrieve("query_data_no_match", "Where are invoices stored?", "mix", **KEYWORDS)
    r.retrieve("query_data_no_match_naive", "Where are invoices stored?", "naive")
    r.answer("query_no_context", "Where are invoices stored?")
    r.retrieve("query_data_too_short", "db", "naive")
    r.retrieve("query_data_blank", "   ", "naive")
    r.retrieve("query_data_top_k_large", "invoices", "naive", top_k=1001)
    r.retrieve("query_data_many_keywords", "invoices", "mix", ll_keywords=["k"] * 65)
    r.answer("query_too_short", "db")


def inserts(r: Recorder) -> str:
    billing = r.insert("insert", "billing.md", BILLING)
    r.wait()
    r.track("track_processed", billing)
    second = r.insert("insert_second", "a/b/retry.md", " The Billing Service retries through Kafka.\x1b &copy=2\n")
    r.wait()
    doomed = r.track("track_changed_text", second)[0]["id"]
    r.insert("insert_name_taken", "billing.md", "Another text under a name that is taken.")
    same = r.insert("insert_same_content", "copy.md", BILLING)
    r.wait()
    r.track("track_same_content", same)
    r.insert("insert_empty", "empty.md", "")
    r.insert("insert_long", "harbour.md", LONG)
    r.wait()
    r.record("pipeline_idle", "GET /documents/pipeline_status")
    r.page("paginated_size_too_small", page_size=1)
    return str(doomed)


def reads(r: Recorder) -> None:
    r.retrieve("query_data_hit", "Where does the Billing Service store invoices?", "mix", **KEYWORDS)
    r.retrieve("query_data_hit_naive", "Billing Service invoices PostgreSQL", "naive", chunk_top_k=1)
    r.retrieve("query_data_chunks", "harbour log tide", "naive")
    r.retrieve("query_data_no_budget", "Billing Service invoices", "naive", max_total_tokens=1)
    r.answer("query_answer", "What does the Billing Service use?")
    r.record("graphs", "GET /graphs?label=Billing%20Service&max_depth=1&max_nodes=10")
    r.record("graphs_truncated", "GET /graphs?label=*&max_depth=1&max_nodes=1")
    r.record("graphs_unknown", "GET /graphs?label=billing%20service&max_depth=1&max_nodes=10")
    r.record("label_search", "GET /graph/label/search?q=bill&limit=5")
    r.record("label_search_limit_large", "GET /graph/label/search?q=bill&limit=101")
    r.record("label_popular", "GET /graph/label/popular?limit=1")
    r.record("label_list", "GET /graph/label/list")
    r.record("entity_exists", "GET /graph/entity/exists?name=Kafka")


def deletions(r: Recorder, doomed: str) -> None:
    r.models(llm_delay=5)
    slow = r.insert("insert_slow", "slow.md", "Grafana watches the Search Cluster.")
    r.wait("processing")
    r.track("track_processing", slow)
    r.record("pipeline_busy", "GET /documents/pipeline_status")
    r.delete("delete_busy", [doomed])
    r.models()
    r.wait()
    # The deleted note shares an entity, whose rebuilding waits for the embedder.
    r.models(embed_delay=5)
    r.delete("delete_started", [doomed])
    time.sleep(1.5)
    r.record("pipeline_deleting", "GET /documents/pipeline_status")
    r.insert("insert_during_deletion", "meanwhile.md", "a note sent while another is deleted.")
    r.delete("delete_during_deletion", [doomed])
    r.models()
    r.wait()
    r.delete("delete_unknown", ["doc-unknown"])
    r.wait()
    r.delete("delete_empty", [])


def outages(r: Recorder) -> None:
    r.models(embed_status=500)
    r.retrieve("query_data_embedder_down_naive", "invoices in an outage", "naive")
    r.retrieve("query_data_embedder_down", "invoices in an outage", "mix", **KEYWORDS)
    r.models(llm_status=500)
    r.retrieve("query_data_llm_down", "Who reads the invoices?", "mix")
    r.answer("query_llm_down", "Who pays the invoices?")
    r.answer("query_cached", "What does the Billing Service use?")
    failed = r.insert("insert_llm_down", "failed.md", "Redis caches the Login Sessions.")
    r.wait()
    r.track("track_failed", failed)
    r.insert("insert_failed_again", "failed.md", "Redis caches the Login Sessions.")
    r.page("paginated", sort_field="updated_at", sort_direction="desc")
    r.page("paginated_by_name", sort_field="file_path", sort_direction="asc", status_filter="processed")
    r.record("counts", "GET /documents/status_counts")
    r.models()
    r.insert("insert_after_failure", "after.md", "Vault keeps the Signing Keys.")
    r.wait()
    r.track("track_failed_after_insert", failed)


def capacity(r: Recorder) -> None:
    r.restart(MAX_PENDING_DOCUMENTS="1")
    r.models(llm_delay=3)
    r.insert("insert_last_place", "one.md", "Envoy fronts the Media Gateway.")
    r.wait("processing")
    r.insert("insert_over_capacity", "two.md", "Nginx fronts the Chat Gateway.")
    r.models()
    r.wait()


def credentials(r: Recorder) -> None:
    def counts(name: str, headers: dict[str, str]) -> None:
        r.credentials = headers
        r.record(name, "GET /documents/status_counts")
        r.credentials = {}

    r.restart(LIGHTRAG_API_KEY="lab-key")
    counts("key_missing", {})
    counts("key_wrong", {"x-api-key": "wrong"})
    counts("key_right", {"x-api-key": "lab-key"})
    counts("key_as_bearer", {"authorization": "Bearer lab-key"})
    r.record("health_without_key", "GET /health")
    r.record("login_without_accounts", "POST /login", form={"username": "user", "password": "lab-password"})
    r.restart(LIGHTRAG_API_KEY="lab-key", AUTH_ACCOUNTS="user:lab-password", TOKEN_SECRET="lab-" * 10)
    counts("login_missing", {})
    r.record("login_wrong", "POST /login", form={"username": "user", "password": "wrong"})
    token = r.record("login", "POST /login", form={"username": "user", "password": "lab-password"})["access_token"]
    counts("token_right", {"authorization": f"Bearer {token}"})
    counts("token_bad", {"authorization": "Bearer bad", "x-api-key": "lab-key"})
    counts("key_beside_accounts", {"x-api-key": "lab-key"})


def record_version(version: str, port: int) -> None:
    r = Recorder(version, port)
    shutil.rmtree(r.folder, ignore_errors=True)
    r.folder.mkdir(parents=True)
    r.lab("wipe")
    try:
        r.lab("up")
        empty_server(r)
        doomed = inserts(r)
        reads(r)
        deletions(r, doomed)
        outages(r)
        if version == "1.5.7":
            capacity(r)
        credentials(r)
        r.write("scenario", r.steps)
    finally:
        r.lab("wipe")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record_version(sys.argv[1], int(sys.argv[2]))
