package library.catalogue;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Something the library lists once and may own several copies of. */
public abstract class Work {
    private final String title;
    private final String subject;
    private final List<Copy> copies = new ArrayList<>();

    protected Work(String title, String subject) {
        if (title.isBlank()) {
            throw new IllegalArgumentException("A work needs a title");
        }
        this.title = title;
        this.subject = subject;
    }

    public abstract int loanDays();

    public abstract int dailyFineInCents();

    public boolean isSuitableAt(int age) {
        return true;
    }

    public String title() {
        return title;
    }

    public List<Copy> copies() {
        return List.copyOf(copies);
    }

    public boolean hasCopyOnShelf() {
        return copies.stream().anyMatch(Copy::isOnShelf);
    }

    /** How well the work answers a search: a hit in the title counts for more than one in the subject. */
    int relevance(String query) {
        String wanted = query.strip().toLowerCase(Locale.ROOT);
        return (titleContains(wanted) ? 2 : 0) + (subjectContains(wanted) ? 1 : 0);
    }

    Copy addCopy(String barcode) {
        Copy copy = new Copy(this, barcode);
        copies.add(copy);
        return copy;
    }

    private boolean titleContains(String wanted) {
        return title.toLowerCase(Locale.ROOT).contains(wanted);
    }

    private boolean subjectContains(String wanted) {
        return subject.toLowerCase(Locale.ROOT).contains(wanted);
    }
}
