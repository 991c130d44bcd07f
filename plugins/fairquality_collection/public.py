"""What `fairquality_collection` offers to programs and plugins."""

from fairquality_collection.collecting import Collected, collect
from fairquality_collection.log import Log
from fairquality_collection.simulation import Simulation, simulate
from fairquality_collection.strategy import Labelled, Pool, Strategy

__all__ = ["Collected", "Labelled", "Log", "Pool", "Simulation", "Strategy", "collect", "simulate"]
