"""Games as data: `collect`, and the data sets that it writes."""

from playout._run.data.batches import Batch, Batches
from playout._run.data.collecting import collect
from playout._run.data.data_set import DataSet, load_data

__all__ = ["Batch", "Batches", "DataSet", "collect", "load_data"]
