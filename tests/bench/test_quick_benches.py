"""Quick versions of the benches, without their timings."""

import shutil

from bench import kills, load


def test_a_killed_turn_leaves_every_acknowledged_one(settings, synced_home):
    shutil.copytree(synced_home / "laws", settings.home / "laws")
    survived, acknowledged = kills.measure(settings, ["turn", "turn"])
    assert survived["turn"] == 2 and acknowledged >= 2


def test_users_on_two_servers_lose_no_message():
    outcome = load.measure(users=5, turns_each=4)
    assert (outcome.errors, outcome.lost, outcome.misplaced, len(outcome.latencies)) == ([], 0, 0, 20)
