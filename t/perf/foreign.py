"""Synthetic files in other tools' formats, with the keys that those tools write. Each has about `size` bytes."""

import json
from collections.abc import Callable, Iterator
from itertools import count
from random import Random
from typing import Any, TextIO

from job import SEED

CLASSES = ("negative", "neutral", "positive")
PEOPLE = ("ann", "bo", "cy", "di", "ed")
TEXT = "The parcel came on time, but the \"waterproof\" lining had split by the second week."
TIME = "2027-01-04T10:00:00.000000Z"
OBJECTS_PER_IMAGE = 7


def pieces(size: int, piece: Callable[[int], str]) -> Iterator[str]:
    for number in count():
        text = piece(number)
        yield text
        if (size := size - len(text) - 1) <= 0:
            return


def write_lines(file: TextIO, size: int, record: Callable[[int], object]) -> None:
    file.writelines(pieces(size, lambda number: json.dumps(record(number)) + "\n"))


def write_array(file: TextIO, size: int, record: Callable[[int], object]) -> int:
    """Returns the number of records."""
    written = 0
    for written, text in enumerate(pieces(size, lambda number: json.dumps(record(number), separators=(",", ":"))), 1):
        file.write(("[" if written == 1 else ",") + text)
    file.write("]")
    return written


def potato(file: TextIO, size: int) -> None:
    random = Random(SEED)

    def record(number: int) -> object:
        mood = random.choice(CLASSES)
        labels = {"mood": {mood: mood}, "tags": {"late": "late", "torn": "torn"}, "urge": {"slider": str(number % 99)}}
        ids = {"instance_id": f"item-{number // 5}", "user_id": PEOPLE[number % 5]}
        return ids | {"labels": labels, "spans": {}, "links": {}}

    write_lines(file, size, record)


def label_studio(file: TextIO, size: int) -> None:
    random = Random(SEED)

    def result(number: int) -> object:
        place = {key: 50 * random.random() for key in ("x", "y", "width", "height")}
        value = place | {"rotation": 0, "rectanglelabels": [random.choice(CLASSES)]}
        image = {"original_width": 640, "original_height": 480, "image_rotation": 0}
        names = {"from_name": "things", "to_name": "image", "type": "rectanglelabels", "origin": "manual"}
        return image | {"value": value, "id": f"{number:010x}"} | names

    def task(number: int) -> object:
        times = {"created_at": TIME, "updated_at": TIME}
        answer = {"id": number, "completed_by": number % 5, "result": [result(i) for i in range(1 + number % 4)]}
        state = {"was_cancelled": False, "ground_truth": False, "prediction": {}, "parent_prediction": None}
        annotation = answer | state | times | {"lead_time": 4.25, "task": number, "project": 1}
        data = {"image": f"/data/{number}.jpg", "lt_id": f"item-{number}", "lt_draw": str(number + 1), "lt_pi": "0.01"}
        return {"id": number, "annotations": [annotation], "drafts": [], "predictions": [], "data": data} | times

    write_array(file, size, task)


def openai(file: TextIO, size: int) -> None:
    random = Random(SEED)

    def token(text: str) -> dict[str, Any]:
        return {"token": text, "logprob": round(-random.random() ** 3, 8), "bytes": list(text.encode())}

    def line(number: int) -> object:
        word = random.choice(CLASSES)
        tokens = [token(part) | {"top_logprobs": [token(part), token("other")]} for part in (word[:3], word[3:])]
        message = {"role": "assistant", "content": word, "refusal": None}
        choice = {"index": 0, "message": message, "logprobs": {"content": tokens}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 80, "completion_tokens": 2, "total_tokens": 82}
        body = {"id": f"chatcmpl-{number:029x}", "object": "chat.completion", "created": 1799000000, "model": "made-up"}
        body |= {"choices": [choice], "usage": usage}
        response = {"status_code": 200, "request_id": f"{number:032x}", "body": body}
        return {"id": f"batch_req_{number:032x}", "custom_id": f"item-{number}", "response": response, "error": None}

    write_lines(file, size, line)


def coco(file: TextIO, size: int) -> None:
    random = Random(SEED)

    def figures(length: int) -> list[float]:
        return [round(400 * random.random(), 2) for _ in range(length)]

    outlines = [figures(48) for _ in range(1000)]

    def annotation(number: int) -> object:
        shape = {"segmentation": [random.choice(outlines)], "area": 702.1057, "iscrowd": 0, "bbox": figures(4)}
        return shape | {"image_id": number // OBJECTS_PER_IMAGE, "category_id": number % 3, "id": number}

    file.write('{"annotations":')
    numbers = range(write_array(file, size, annotation) // OBJECTS_PER_IMAGE + 1)
    images = [{"id": number, "file_name": f"{number:012}.jpg", "width": 640, "height": 480} for number in numbers]
    categories = [{"id": number, "name": name} for number, name in enumerate(CLASSES)]
    file.write(f',"images":{json.dumps(images)},"categories":{json.dumps(categories)}}}')


def coco_results(file: TextIO, size: int) -> None:
    random = Random(SEED)

    def detection(number: int) -> object:
        found = {"bbox": [400 * random.random() for _ in range(4)], "score": random.random()}
        return {"image_id": number // OBJECTS_PER_IMAGE, "category_id": number % 3} | found

    write_array(file, size, detection)


def alttest(file: TextIO, size: int) -> None:
    random = Random(SEED)
    for place, person in enumerate(PEOPLE):
        file.write(f'{"," if place else "{"}\n    "{person}": {{')
        member = '{}\n        "item-{}": "{}"'.format
        file.writelines(pieces(size // len(PEOPLE), lambda i: member("," * (i > 0), i, random.choice(CLASSES))))
        file.write("\n    }")
    file.write("\n}\n")


def wide(file: TextIO, size: int) -> None:
    random = Random(SEED)
    file.write(",".join(("id", *PEOPLE)) + "\n")
    answers = [",".join([random.choice(CLASSES), *random.choices((*CLASSES, ""), k=4)]) for _ in range(1000)]
    file.writelines(pieces(size, lambda number: f"item-{number},{random.choice(answers)}\n"))


def sample(file: TextIO, size: int) -> None:
    text = TEXT.replace('"', '""')
    file.write("id,label,draw,pi,text\n")
    file.writelines(pieces(size, lambda number: f'item-{number},,{number + 1},0.01,"{text}"\n'))
