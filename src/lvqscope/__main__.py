import sys

from lvqscope.cli import main

sys.exit(main())
