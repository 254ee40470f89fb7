"""The same stage for a data set without a model. It is a rule of its own, as it writes fewer files."""

from lvqscope.stages.tabulate_samples import tabulate_samples

tabulate_objects = tabulate_samples
