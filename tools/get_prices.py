"""Reported deals like a home's, as a tool."""

from core.evidence import ToolResult
from core.reasoning import Turn
from services.prices.quoting import PriceQuery, find_prices
from tools.base import tool


@tool(PriceQuery, seconds=40)
def get_prices(args: PriceQuery, turn: Turn) -> ToolResult:
    """Find reported sales and leases (실거래가) like a home, with their count, period, median and 전세가율.

    It gives no forecast and no verdict on safety.
    """
    return find_prices(args, turn.settings, turn.today)
