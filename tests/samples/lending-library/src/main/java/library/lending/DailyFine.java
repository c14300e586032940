package library.lending;

import library.members.Money;

/** The work's daily rate after some days of grace, up to a cap. Children pay half. */
public final class DailyFine implements FinePolicy {
    private final int graceDays;
    private final int capInCents;

    public DailyFine(int graceDays, int capInCents) {
        this.graceDays = graceDays;
        this.capInCents = capInCents;
    }

    @Override
    public Money fineFor(Loan loan, int today) {
        int cents = capped(afterGrace(loan.daysLate(today)) * loan.copy().work().dailyFineInCents());
        return new Money(loan.borrower().isChild() ? cents / 2 : cents);
    }

    private int afterGrace(int daysLate) {
        return Math.max(0, daysLate - graceDays);
    }

    private int capped(int cents) {
        return Math.min(cents, capInCents);
    }
}
