"""Give a request to MetaGPT's software company, with its QA engineer hired."""

import json
import os
import sys
from pathlib import Path


def main(request: str) -> None:
    """Write the config that MetaGPT reads when it is imported, then run it."""
    model = {
        "api_type": "openai",
        "model": "scripted",
        "base_url": os.environ["OPENAI_BASE_URL"],
        "api_key": os.environ["OPENAI_API_KEY"],
    }
    config = Path.home() / ".metagpt" / "config2.yaml"
    config.parent.mkdir()
    config.write_text(json.dumps({"llm": model}))

    from metagpt.software_company import generate_repo

    generate_repo(request, run_tests=True)


if __name__ == "__main__":
    main(sys.argv[1])
