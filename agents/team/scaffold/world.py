"""Three rounds of bids. Each seat has a secret card, and the highest bid wins its card less that bid."""
import json
import random
import sys
from typing import Any

BID = {"type": "object", "properties": {"bid": {"type": "integer", "minimum": 0, "maximum": 9}}, "required": ["bid"]}


def play(request: dict[str, Any]) -> dict[str, Any]:
    seats, state, tell = request["seats"], request["state"], []
    if state is None:
        state = {"round": 0, "scores": {seat: 0 for seat in seats}}
        tell.append({"to": "all", "text": __doc__, "importance": 10})
    else:
        bids = {seat: request["actions"][seat]["bid"] for seat in seats}
        winner = max(seats, key=lambda seat: bids[seat])
        state["scores"][winner] += state["cards"][winner] - bids[winner]
        tell.append({"to": "all", "text": f"{winner} wins with a bid of {bids[winner]}."})
    view = [[{"text": seat, "style": "accent"}, f" {score}"] for seat, score in state["scores"].items()]
    if state["round"] == 3:
        return {"state": state, "tell": tell, "view": view, "result": {"text": "The bidding is over.", "scores": state["scores"]}}
    dice = random.Random(f"{request['seed']} {state['round']}")  # so that the same request gives the same frame
    state["round"], state["cards"] = state["round"] + 1, {seat: dice.randint(1, 9) for seat in seats}
    tell += [{"to": [seat], "text": f"Round {state['round']}: your card is {state['cards'][seat]}."} for seat in seats]
    return {"state": state, "tell": tell, "view": view, "ask": [{"seat": seat, "prompt": "Bid.", "action": BID, "default": {"bid": 0}} for seat in seats]}


for line in sys.stdin:
    print(json.dumps(play(json.loads(line))), flush=True)
