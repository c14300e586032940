package library.lending;

import library.catalogue.Copy;
import library.catalogue.Work;
import library.members.Member;

/** A member's place in the queue for a work, and then their claim on one copy of it. */
public final class Reservation {
    private static final int DAYS_TO_COLLECT = 5;

    private final Member member;
    private final Work work;
    private final int placedDay;
    private int readyDay;
    private Copy copy;

    Reservation(Member member, Work work, int today) {
        this.member = member;
        this.work = work;
        this.placedDay = today;
    }

    public Member member() {
        return member;
    }

    public Work work() {
        return work;
    }

    /** The copy that is set aside, or null while the member is still waiting. */
    public Copy copy() {
        return copy;
    }

    public int daysWaited(int today) {
        return (copy == null ? today : readyDay) - placedDay;
    }

    public int lastDayToCollect() {
        return readyDay + DAYS_TO_COLLECT;
    }

    void fulfil(Copy returned, int today) {
        copy = returned;
        readyDay = today;
        returned.setAside();
    }
}
