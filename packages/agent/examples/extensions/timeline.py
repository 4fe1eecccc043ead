"""A Bowline extension that keeps an incident's timeline in the file that its argument names."""
import json
import sys
from datetime import datetime, timezone

TOOL = {
    "name": "timeline_add",
    "description": "Use when a cause is found or a change is made, to add it to the incident's timeline.",
    "schema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
    "mutates": True,
}


def answer(request):
    if request.get("event") == "list_tools":
        return {"tools": [TOOL]}
    if request.get("event") != "invoke_tool":
        return {}
    try:
        with open(sys.argv[1], "a", encoding="utf-8") as timeline:
            print(f"{datetime.now(timezone.utc):%H:%M}", request["args"]["text"], file=timeline)
    except OSError as error:
        return {"error": str(error)}
    return {"result": "Added."}


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
