"""Prints the figures of the built-in suite against the reference agent: the Friday question and the offsite."""

from kit import ROOT, kit, print_table

OFFSITE_RUNS = 100


def friday() -> None:
    rows = []
    for result in kit("run", "cost/friday-solo", "cost").report["results"]:
        assert result["verdict"] == "pass"
        cost = result["cost"]
        last = [call for call in cost["calls"] if call["role"] == "lead"][-1]
        sizes = [sum(part[name] for name in ("system", "tools", "history")) for part in (cost["total"], last)]
        rows.append(
            [result["scenario"], len(cost["calls"]), *(f"{size:,}" for size in [*sizes, cost["total"]["tools"]])]
        )
    print_table(["Scenario", "Requests", "Characters", "The lead's last", "Of all, tools"], rows)


def offsite() -> None:
    lesson = (ROOT / "conformance/lessons/single-writer.yaml").read_text()
    agents = {"a connection each": "--fault=helpers-write", "one connection": "--helper-tools=writing"}
    rows = []
    for title, argument in agents.items():
        for scheduled in ("true", "false"):
            files = {"s.yaml": f"{lesson}scheduled: {scheduled}\n", "a.yaml": {"extends": "ops", "args": [argument]}}
            arguments = ["run", "s.yaml", "--agent", "a.yaml", "--runs", 1, "--seed"]
            results = [kit(*arguments, seed, files=files).report["results"][0] for seed in range(OFFSITE_RUNS)]
            broken = [check["check"] for result in results for check in result["checks"] if check["verdict"] != "pass"]
            rows.append([title, scheduled, broken.count("state"), broken.count("fresh_list")])
    print_table(["Helpers write through", "Scheduled", "Runs that lose tasks", "Runs with a stale list"], rows)


if __name__ == "__main__":
    friday()
    offsite()
