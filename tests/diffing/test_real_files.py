"""Real revisions, against their model-labelled descriptions, and real files under seeded edits."""

import random

import pytest

import graphkin as gk
from tests.diffing.edits import disguised, edited, equal

# For each revision: what happened to the nodes, by name (+ added, with the size; - removed; ~ renamed; > moved), and
# how many edges were added, removed, given another end and relabelled. Edges inside a new subtree are part of it.
REVISIONS = {
    "nav2-wait-recovery": ("+Wait", 0, 0, 0, 0),
    "nav2-goal-updated": ("+RecoveryFallback(2), >RecoveryActions", 0, 0, 0, 0),
    "nav2-error-codes": (
        "+Sequence(2), >ClearGlobalCostmap-Context, +Sequence(2), >ClearLocalCostmap-Context, +Sequence(4), "
        ">RecoveryFallback",
        *(0, 0, 0, 0),
    ),
    "nav2-selectors": ("+ControllerSelector, +PlannerSelector", 0, 0, 0, 0),
    "nav2-near-goal": ("+FallbackComputePathToPose(7), >ComputePathToPose", 0, 0, 0, 0),
    "moveit-pick-from-pose": ("+ResetPoseStampedVector[1], +ResetPoseStampedVector[2]", 0, 0, 0, 0),
    "bolero-busy": ("+off_Init", 1, 0, 1, 1),
    "bolero-drive-sources": ("", 3, 0, 0, 0),
    "bolero-media": ("+mediaTrackListKeepFolder, +mediaTrackListUserNavigating(2)", 5, 0, 0, 2),
    "bolero-media-buttons": (
        "~mediaFuncBtnsOn, ~mediaFuncReverse, ~mediaFuncReverseReleased, ~mediaFuncReversePressed, "
        "~mediaFuncReverseLongPress, ~mediaFuncReverseShortPress, +mediaFuncReverseLongPressRewind, "
        "+mediaFuncForwardLongPressRewind, +mediaRewind(3)",
        *(0, 0, 0, 4),
    ),
    "miwg-a21-flows": ("", 2, 0, 0, 0),
    "miwg-c90": (
        "-Provisioning Completed, ~Timeout handled, ~Handle Timeout, ~(fork), ~Manual Check, "
        "~Operations Team notified about successful cancelation, ~Application canceled due to fraud",
        *(0, 0, 0, 3),
    ),
    "camunda-task-form": (
        "+Validate customer, ~Customer entered, ~Approve customer, ~Customer age?, ~Old customer validated, "
        "~Young customer vaildated",
        *(1, 0, 1, 2),
    ),
    "retail-order": (
        "~Send command: retrieve payment, ~Send command: fetch goods, ~Send command: ship goods, "
        "~Send event: order delivered, +Payment received, +Goods fetched, +Goods shipped",
        *(3, 0, 3, 0),
    ),
    "retail-payment": ("+Customer credit used, +Credit card charged", 2, 0, 2, 1),
    "aws-bulk-delete": ("~Check for Prefix, ~Delete Objects from S3 Bucket, +Clear Output", 1, 0, 0, 0),
    "metal3-power-off": ("+PoweringOffBeforeDelete", 1, 0, 2, 1),
    "metal3-match-profile": ("-MatchProfile, -(unnamed)#Deleting4", 0, 3, 1, 1),
}
MARKS = {"added": "+", "removed": "-", "renamed": "~", "moved": ">", "reordered": "^"}


def revision(shared, name):
    after, before = sorted((shared / "machines/revisions" / name).iterdir())
    return gk.diff(before, after)


@pytest.mark.parametrize("name", REVISIONS)
def test_a_revision_reads_as_described(shared, name):
    found, (nodes, *edges) = revision(shared, name), REVISIONS[name]
    assert found.proven
    assert sorted(
        MARKS[change.change] + change.path.split("/")[-1] + f"({change.size})" * (change.size > 1)
        for change in found.changes
        if change.what == "node" and change.change in MARKS
    ) == sorted(filter(None, nodes.split(", ")))
    events = [change.attribute or change.change for change in found.changes if change.what == "edge"]
    assert [events.count(event) for event in ("added", "removed", "target", "label")] == edges
    assert equal(found.apply(found.a), found.b)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("nav2-selectors", 'ComputePathToPose: planner_id: "GridBased" -> "{selected_planner}"'),
        ("nav2-selectors", 'FollowPath: controller_id: "FollowPath" -> "{selected_controller}"'),
        ("miwg-c90", 'Report fraud: kind: "manualTask" -> "sendTask"'),
        ("miwg-a21-flows", "added edge Task 2 -> Task 3: default=true"),
        ("retail-payment", 'Payment retrieval requested: event: (none) -> "message"'),
        ("bolero-busy", 'off_Restore -> off_Init: label: "Do.DriveStartupCompleted" -> ""'),
        ("metal3-match-profile", 'Inspecting -> Preparing [done]: target: "MatchProfile" -> "Preparing"'),
        # The descriptions leave these out.
        ("moveit-pick-from-pose", "ExecuteFollowJointTrajectory: trajectory_remainder: (none) ->"),
        ("bolero-busy", "driveStartupCompleted: entry: "),
        ("retail-payment", 'Charge credit card: guard: "#{true}" -> "#{false}"'),
    ],
)
def test_a_revision_gives_old_and_new_values(shared, name, line):
    assert line in str(revision(shared, name))


def test_real_files_under_disguise_and_seeded_edits(shared):
    graphs = gk.read_all(shared / "machines", expand=False, on_error=lambda error: None)
    rng, wordy = random.Random(0), 0
    for graph in graphs:
        assert not gk.diff(graph, disguised(graph, rng)), graph.path
        edits = rng.randint(1, 5)
        found = gk.diff(graph, disguised(edited(graph, edits, rng), rng))
        assert found.proven, graph.path
        wordy += len(found.changes) > edits
    assert len(graphs) > 500
    assert wordy <= 0.05 * len(graphs)
