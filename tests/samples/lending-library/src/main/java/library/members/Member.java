package library.members;

import java.util.ArrayList;
import java.util.List;
import library.lending.Loan;

/** The holder of a library card. */
public final class Member {
    private static final int ADULT_AGE = 18;
    private static final Money DEBT_LIMIT = new Money(1000);

    private final String card;
    private final String name;
    private final int age;
    private final Account account = new Account();
    private final List<Loan> currentLoans = new ArrayList<>();
    private final List<Loan> pastLoans = new ArrayList<>();

    public Member(String card, String name, int age) {
        this.card = card;
        this.name = name;
        this.age = age;
    }

    public String card() {
        return card;
    }

    public String name() {
        return name;
    }

    public int age() {
        return age;
    }

    public Account account() {
        return account;
    }

    public List<Loan> history() {
        return List.copyOf(pastLoans);
    }

    public boolean isChild() {
        return age < ADULT_AGE;
    }

    public boolean mayRenew() {
        return !owesTooMuch();
    }

    public boolean mayBorrow(int today) {
        return !owesTooMuch()
                && !isAtLoanLimit()
                && currentLoans.stream().noneMatch(loan -> loan.isOverdue(today));
    }

    public void borrowed(Loan loan) {
        currentLoans.add(loan);
    }

    public void returned(Loan loan) {
        currentLoans.remove(loan);
        pastLoans.add(loan);
    }

    private boolean owesTooMuch() {
        return account.owed().exceeds(DEBT_LIMIT);
    }

    private boolean isAtLoanLimit() {
        return currentLoans.size() >= (isChild() ? 3 : 8);
    }
}
