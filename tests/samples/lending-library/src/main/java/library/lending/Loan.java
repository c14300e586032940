package library.lending;

import library.catalogue.Copy;
import library.members.Member;
import library.members.Money;

/** One copy in one member's hands. Days are counted from the library's opening. */
public final class Loan {
    private static final int MAX_RENEWALS = 2;

    private final Member borrower;
    private final Copy copy;
    private final FinePolicy fines;
    private final int startDay;
    private int dueDay;
    private int renewals;

    Loan(Member borrower, Copy copy, FinePolicy fines, int today) {
        this.borrower = borrower;
        this.copy = copy;
        this.fines = fines;
        this.startDay = today;
        this.dueDay = today + copy.work().loanDays();
    }

    public Member borrower() {
        return borrower;
    }

    public Copy copy() {
        return copy;
    }

    public int dueDay() {
        return dueDay;
    }

    public int daysOut(int today) {
        return today - startDay;
    }

    public int daysLate(int today) {
        return Math.max(0, today - dueDay);
    }

    public boolean isOverdue(int today) {
        return today > dueDay;
    }

    public Money fine(int today) {
        return fines.fineFor(this, today);
    }

    void renew(int today) {
        if (isOverdue(today) || renewals == MAX_RENEWALS || !borrower.mayRenew()) {
            throw new RefusedException(copy.label() + " cannot be renewed");
        }
        renewals++;
        dueDay += copy.work().loanDays();
    }

    Money close(int today) {
        Money fine = fine(today);
        borrower.account().charge(fine);
        borrower.returned(this);
        return fine;
    }
}
