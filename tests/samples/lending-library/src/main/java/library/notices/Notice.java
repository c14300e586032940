package library.notices;

import library.members.Member;

/** A letter to a member. */
public abstract class Notice {
    private final Member recipient;

    protected Notice(Member recipient) {
        this.recipient = recipient;
    }

    protected abstract String body();

    public final Member recipient() {
        return recipient;
    }

    public final String text() {
        return greeting() + "\n" + body() + "\n" + footer();
    }

    private String greeting() {
        return (recipient.isChild() ? "To the guardian of " : "Dear ") + recipient.name() + ",";
    }

    private String footer() {
        return "Please quote card " + recipient.card() + ".";
    }
}
