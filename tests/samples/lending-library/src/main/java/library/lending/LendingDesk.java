package library.lending;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import library.catalogue.Catalogue;
import library.catalogue.Copy;
import library.catalogue.Work;
import library.members.Member;
import library.members.Money;
import library.notices.Notifier;

/** The way into the library: lends, renews, takes back and reserves, one day at a time. */
public final class LendingDesk {
    private final Catalogue catalogue;
    private final FinePolicy fines;
    private final Notifier notifier;
    private final Reservations reservations = new Reservations();
    private final Map<Copy, Loan> loans = new LinkedHashMap<>();
    private int today;
    private int loansIssued;

    public LendingDesk(Catalogue catalogue, FinePolicy fines, Notifier notifier) {
        this.catalogue = catalogue;
        this.fines = fines;
        this.notifier = notifier;
    }

    public int today() {
        return today;
    }

    public int loansIssued() {
        return loansIssued;
    }

    public List<Loan> openLoans() {
        return List.copyOf(loans.values());
    }

    public Loan lend(Member member, String barcode) {
        Copy copy = catalogue.find(barcode);
        if (!member.mayBorrow(today) || !copy.work().isSuitableAt(member.age())) {
            throw new RefusedException(member.name() + " may not borrow " + copy.label());
        }
        if (!copy.isOnShelf() && !reservations.collect(member, copy)) {
            throw new RefusedException(copy.label() + " is not available");
        }
        Loan loan = new Loan(member, copy, fines, today);
        copy.lend();
        member.borrowed(loan);
        loans.put(copy, loan);
        loansIssued++;
        return loan;
    }

    public void renew(String barcode) {
        Copy copy = catalogue.find(barcode);
        requireOnLoan(copy);
        if (reservations.nextFor(copy.work()).isPresent()) {
            throw new RefusedException(copy.label() + " is reserved");
        }
        loans.get(copy).renew(today);
    }

    /** Returns the fine, which is also charged to the borrower's account. */
    public Money takeBack(String barcode) {
        Copy copy = catalogue.find(barcode);
        requireOnLoan(copy);
        Money fine = loans.remove(copy).close(today);
        passOn(copy);
        return fine;
    }

    public Reservation reserve(Member member, Work work) {
        if (work.hasCopyOnShelf()) {
            throw new RefusedException(work.title() + " is on the shelf");
        }
        return reservations.place(member, work, today);
    }

    public void openNextDay() {
        today++;
        for (Reservation lapsed : reservations.removeUncollected(today)) {
            passOn(lapsed.copy());
        }
        notifier.remindBorrowers(this);
    }

    private void requireOnLoan(Copy copy) {
        if (!copy.isOnLoan()) {
            throw new RefusedException(copy.label() + " is not on loan");
        }
    }

    private void passOn(Copy copy) {
        reservations.nextFor(copy.work()).ifPresentOrElse(next -> {
            reservations.fulfil(next, copy, today);
            notifier.announce(next);
        }, copy::shelve);
    }
}
