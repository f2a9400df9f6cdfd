"""Experiments: variants of a model, trained and scored from one small file, with tables and plots."""

from crfcoref.experiment.running import run_experiment

__all__ = ["run_experiment"]
