"""`python -m reasoners.embedded.fitting [facts] [topics]`"""

import sys

from reasoners.embedded.fitting import facts, topics

for name in sys.argv[1:] or ("facts", "topics"):
    for line in {"facts": facts, "topics": topics}[name].refit():
        print(f"{name}: {line}", flush=True)
