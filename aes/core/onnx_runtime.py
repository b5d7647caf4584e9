"""ONNX Runtime with its telemetry off. Import it from here, and never directly."""

import os

# Only this, set before the library loads, keeps it from storing a device id and queueing reports.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# For a program that loaded the library before it imported aes, this is all that can still be done.
onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
