#!/usr/bin/env python3
"""run.py [WORD]...: runs the command-line tests, or those whose names hold a WORD."""

import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
    result = unittest.TextTestRunner().run(loader.discover(str(Path(__file__).parent)))
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    for test, reason in result.skipped:
        print(f"skipped {test.id()}: {reason}")
    print(f"{result.testsRun - failed - len(result.skipped)} passed, {failed} failed, {len(result.skipped)} skipped")
    sys.exit(1 if failed or not result.testsRun else 0)
