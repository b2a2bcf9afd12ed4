"""The process that draws charts: a spec a line in, and a line out with its SVG, or null for a bad spec."""

import json
import sys


def main() -> None:
    import vl_convert

    for line in sys.stdin:
        try:
            svg = vl_convert.vegalite_to_svg(json.loads(line), allowed_base_urls=[])
        except ValueError:
            svg = None
        print(json.dumps(svg), flush=True)


if __name__ == "__main__":
    main()
