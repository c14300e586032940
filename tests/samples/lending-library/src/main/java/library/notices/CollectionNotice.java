package library.notices;

import library.lending.Reservation;

/** A reserved work has come in. */
final class CollectionNotice extends Notice {
    private final Reservation reservation;

    CollectionNotice(Reservation reservation) {
        super(reservation.member());
        this.reservation = reservation;
    }

    @Override
    protected String body() {
        return reservation.work().title() + " is kept for you until day " + reservation.lastDayToCollect() + ".";
    }
}
