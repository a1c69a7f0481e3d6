"""Ctrl-C, and the GIL. Left alone, each job here would run for long."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import swarm_sweep as ss

PRELUDE = """
import threading, time, numpy as np, swarm_sweep as ss
from swarm_sweep import minimize
def endless(landscape, **pso):
    pso["name"] = "pso"
    return dict(iterations=10**9, stop_at_goal=False, algorithm=pso, landscape=landscape)
def own(function):
    return {"function": function, "dims": 2, "domain": (1, 2), "goal": 0}
ROTATED = {"dims": 1000, "rotate": True, "instance": list(range(100))}
def announce():
    time.sleep(0.3)
    print("working", flush=True)
"""
JOBS = {
    "run": "ss.run(endless('rastrigin'))",
    "run into a folder": "ss.run(endless('rastrigin'), 'out')",
    "a slow function": "ss.run(endless(own(lambda x: time.sleep(1000))))",
    "a compiled function": "ss.run(endless(own(sum)))",
    "a swarm that has left": "ss.run(endless(own(sum), omega=2, v_init='uniform'))",
    "minimize": "minimize(sum, [(0, 1)], iterations=10**9)",
    "minimize, far away": "minimize(sum, [(0, 1)], iterations=10**9, omega=2, boundary='none')",
    "slow workers": "minimize(lambda x: time.sleep(1000), [(0, 1)], workers=2)",
    "rotations": "ss.run(endless({'name': 'sphere', **ROTATED}))",
    "rotations of a function": "ss.run(endless({**own(sum), **ROTATED}), 'out')",
    "a summary": "unreported.summary",
    "fit": "selector.fit(np.random.rand(1500, 40), np.arange(1500) % 2)",
}


def interrupt(process):
    process.send_signal(signal.SIGINT)
    try:
        return process.communicate(timeout=2)
    finally:
        process.kill()


@pytest.mark.parametrize("job", JOBS)
def test_other_threads_run_and_ctrl_c_stops_the_work(job):
    program = f"""{PRELUDE}
selector = {"ss.FeatureSelector(iterations=10**6, method='search')" if job == "fit" else None}
axis = {{"from": 0.1, "to": 1, "steps": 300}}
grid = {{**endless("sphere", omega=axis, phi=axis, particles=2), "runs": 1, "iterations": 1}}
unreported = {"ss.run(grid)" if job == "a summary" else None}
threading.Thread(target=announce).start()
try:
    {JOBS[job]}
except KeyboardInterrupt:
    print("stopped", flush=True)
    import os; os._exit(0)
"""
    process = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "working\n"
    assert interrupt(process)[0] == "stopped\n"


def test_the_command_exits_with_130_and_leaves_a_folder_that_opens(command):
    arguments = ["run", "bound-full", "--out", "out", "--set", "runs=10000"]
    process = subprocess.Popen([command, *arguments], stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not Path("out/experiment.toml").exists():
        time.sleep(0.05)
    assert "Traceback" not in interrupt(process)[1]
    assert process.returncode == 130
    assert ss.load("out").missing_runs > 0


def test_an_interrupted_export_leaves_nothing(command):
    # Early stops make these runs quick, but a replay goes through every iteration.
    diverging = {"name": "pso", "omega": 2, "v_init": "uniform"}
    experiment = {"iterations": 10**9, "algorithm": diverging, "landscape": "sphere"}
    ss.run(experiment, "out", report=False)
    process = subprocess.Popen([command, "export", "out", "--ioh", "ioh"], stderr=subprocess.PIPE)
    while process.poll() is None and not any(Path().glob("ioh/*/*")):
        time.sleep(0.05)
    interrupt(process)
    assert process.returncode == 130 and not Path("ioh").exists()
