"""The family `calc_*`. Its order is the order in which the calculators are listed to users and models."""

from tools.calc.costs import calc_acquisition_tax, calc_brokerage
from tools.calc.deposits import calc_guarantee, calc_small_deposit, calc_victim_minimum
from tools.calc.lending import calc_loan_limit, calc_loan_payment
from tools.calc.points import calc_subscription
from tools.calc.rents import calc_conversion, calc_rent_cap
from tools.calc.timelines import calc_lease_report, calc_notice_end, calc_opposability, calc_renewal

TOOLS = (
    calc_brokerage,
    calc_rent_cap,
    calc_conversion,
    calc_renewal,
    calc_notice_end,
    calc_opposability,
    calc_lease_report,
    calc_small_deposit,
    calc_guarantee,
    calc_victim_minimum,
    calc_acquisition_tax,
    calc_loan_payment,
    calc_loan_limit,
    calc_subscription,
)
