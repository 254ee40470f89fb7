"""For each line "REPEATS SETTINGS", print the processor seconds of the fits, and the test rows' classes.

It runs in sklvq's own environment, so it imports nothing of this project. The argument names the model.
"""

import json
import sys
import time

import numpy as np
import sklvq

y = np.fromfile("y").astype(int)
X = np.fromfile("x").reshape(len(y), -1)
X_test = np.fromfile("x_test").reshape(-1, X.shape[1])
for line in sys.stdin:
    repeats, settings = line.split(maxsplit=1)
    model = getattr(sklvq, sys.argv[1])(**json.loads(settings))
    start = time.process_time()
    for _ in range(int(repeats)):
        model.fit(X, y)
    print(time.process_time() - start, *model.predict(X_test), flush=True)
