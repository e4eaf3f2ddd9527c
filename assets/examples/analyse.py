#!/usr/bin/python3
"""Prints, for each participant and trial, how soon after the trial's hazard showed the brake went on.

    analyse.py FOLDER
"""
import json
import sys

import pandas as pd

PRESSED = 0.05  # of the pedal's travel, as in the debrief
WINDOW_S = 4

trials, events, telemetry = (pd.read_csv(f"{sys.argv[1]}/{name}.csv") for name in ("trials", "events", "telemetry"))
drives = trials[trials.segment.isna()]

hazards = events[events.kind == "hazard_shown"].merge(drives[["driver", "trial"]])
hazards["arrival_s"] = [json.loads(text)["arrival_s"] for text in hazards.details]
drives = drives.merge(hazards[["trial", "t", "arrival_s"]].rename(columns={"t": "shown_t"}), how="left")

# Every table is on the hub's clock, so one driver's pedal can be timed from a frame on another's screen.
samples = telemetry.merge(drives[["driver", "shown_t"]])
samples["since_s"] = samples.t - samples.shown_t
braking = samples[samples.since_s.between(0, WINDOW_S) & (samples.brake > PRESSED)]
drives["braked_after_s"] = drives.driver.map(braking.groupby("driver").since_s.min())
drives["link_ms"] = drives.driver.map(1000 * telemetry.groupby("driver").hub_delay.median())

columns = ["participant", "condition", "link_ms", "arrival_s", "braked_after_s", "brake_reaction_s", "min_ttc_s"]
print(drives[columns].to_string(index=False, float_format="%.2f", na_rep="-"))
