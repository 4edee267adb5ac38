"""Give a request to an AG2 group chat of teamtui's default roles and a code executor."""

import os
import sys

from autogen import AssistantAgent, GroupChat, GroupChatManager, LLMConfig, UserProxyAgent
from autogen.coding import LocalCommandLineCodeExecutor

FILES = "Give each file in a python block whose first line is `# filename: NAME`."
ROLES = {
    "pm": "Write the spec: goal, features, interface, acceptance criteria and size.",
    "architect": "For more than five files, write the design: stack, modules, interfaces and tasks.",
    "engineer": f"Write the program. {FILES}",
    "qa": f"Write tests for the acceptance criteria. {FILES}",
    "reviewer": "Review the code and the test results. If all is well, end with TERMINATE.",
}


def main(request: str) -> None:
    """Run the chat with the default speaker selection, until the reviewer ends it."""
    model = LLMConfig({"model": "scripted", "base_url": os.environ["OPENAI_BASE_URL"], "price": [0, 0]})
    team = [
        AssistantAgent(name, system_message=f"You are the {name}. {job}", description=job, llm_config=model)
        for name, job in ROLES.items()
    ]
    executor = UserProxyAgent(
        "executor",
        human_input_mode="NEVER",
        code_execution_config={"executor": LocalCommandLineCodeExecutor(work_dir=".")},
    )
    manager = GroupChatManager(
        GroupChat([executor, *team], messages=[]),
        llm_config=model,
        is_termination_msg=lambda message: message["content"].endswith("TERMINATE"),
    )
    executor.initiate_chat(manager, message=request)


if __name__ == "__main__":
    main(sys.argv[1])
