import sys

from aes.cli import main

sys.exit(main())
