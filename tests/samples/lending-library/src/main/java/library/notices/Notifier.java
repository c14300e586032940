package library.notices;

import java.util.ArrayList;
import java.util.List;
import library.lending.LendingDesk;
import library.lending.Loan;
import library.lending.Reservation;

/** Writes the day's notices, and keeps them until they are posted. */
public final class Notifier {
    private final int daysOfWarning;
    private final int daysBetweenDemands;
    private final List<Notice> outbox = new ArrayList<>();
    private final List<Notice> posted = new ArrayList<>();

    public Notifier(int daysOfWarning, int daysBetweenDemands) {
        if (daysOfWarning < 0 || daysBetweenDemands < 1) {
            throw new IllegalArgumentException("Warnings come before the due day, and demands a day or more apart");
        }
        this.daysOfWarning = daysOfWarning;
        this.daysBetweenDemands = daysBetweenDemands;
    }

    public void announce(Reservation reservation) {
        outbox.add(new CollectionNotice(reservation));
    }

    public void remindBorrowers(LendingDesk desk) {
        int today = desk.today();
        for (Loan loan : desk.openLoans()) {
            if (needsWarning(loan, today) || needsDemand(loan, today)) {
                outbox.add(new DueNotice(loan, today));
            }
        }
    }

    /** Empties the outbox and returns what was in it. */
    public List<Notice> post() {
        List<Notice> batch = List.copyOf(outbox);
        posted.addAll(batch);
        outbox.clear();
        return batch;
    }

    public int postedCount() {
        return posted.size();
    }

    private boolean needsWarning(Loan loan, int today) {
        return loan.dueDay() - today == daysOfWarning;
    }

    private boolean needsDemand(Loan loan, int today) {
        return loan.isOverdue(today) && loan.daysLate(today) % daysBetweenDemands == 0;
    }
}
