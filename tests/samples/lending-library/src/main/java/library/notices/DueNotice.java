package library.notices;

import library.lending.Loan;
import library.members.Money;

/** A loan is nearly due, or overdue. It keeps the facts of the day it was written. */
final class DueNotice extends Notice {
    private final String item;
    private final int dueDay;
    private final int daysLate;
    private final Money fine;

    DueNotice(Loan loan, int today) {
        super(loan.borrower());
        item = loan.copy().label();
        dueDay = loan.dueDay();
        daysLate = loan.daysLate(today);
        fine = loan.fine(today);
    }

    @Override
    protected String body() {
        return daysLate == 0 ? reminder() : demand();
    }

    private String reminder() {
        return item + " is due on day " + dueDay + ".";
    }

    private String demand() {
        return item + " is " + daysLate + " days late. The fine so far is " + fine + ".";
    }
}
