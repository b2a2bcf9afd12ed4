"""A timeline as an iCalendar file."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from core.evidence import Download


def calendar_file(name: str, events: Sequence[tuple[date, str]], today: date) -> Download:
    """All-day events with a reminder at 09:00 the day before. Importing twice updates, never doubles."""
    from icalendar import Alarm, Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//jipsabu//timeline//KO")
    calendar.add("version", "2.0")
    for day, text in events:
        title, _, detail = text.replace("**", "").partition(". ")
        event = Event()
        event.add("uid", hashlib.sha256(f"{day}{title}".encode()).hexdigest()[:24] + "@jipsabu")
        event.add("dtstamp", datetime.combine(today, time(), UTC))
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", title)
        event.add("description", detail or title)
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", title)
        alarm.add("trigger", timedelta(hours=-15))
        event.add_component(alarm)
        calendar.add_component(event)
    return Download(name=f"{name}.ics", format="ics", text=calendar.to_ical().decode())
