package library;

import library.catalogue.Book;
import library.catalogue.Catalogue;
import library.catalogue.Film;
import library.lending.DailyFine;
import library.lending.LendingDesk;
import library.members.Member;
import library.notices.Notifier;

/** A small library for tests. Fines start after 2 days of grace, and stop at 6.00. */
public final class Branch {
    public static final String BOOK = "B1";
    public static final String FILM = "F1";

    public final Catalogue catalogue = new Catalogue();
    public final Notifier notifier = new Notifier(3, 7);
    public final LendingDesk desk = new LendingDesk(catalogue, new DailyFine(2, 600), notifier);
    public final Book book = new Book("Tides", "Oceans", 200);
    public final Member adult = new Member("A-1", "First Reader", 40);
    public final Member neighbour = new Member("A-2", "Second Reader", 55);
    public final Member child = new Member("C-1", "Young Reader", 9);

    public Branch() {
        catalogue.acquire(book, BOOK);
        catalogue.acquire(new Film("The Long Night", "Thriller", 1, 15), FILM);
    }

    public void pass(int days) {
        for (int day = 0; day < days; day++) {
            desk.openNextDay();
        }
    }
}
