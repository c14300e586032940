package library.lending;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import library.catalogue.Copy;
import library.catalogue.Work;
import library.members.Member;

/** First come, first served. */
final class Reservations {
    private final List<Reservation> waiting = new ArrayList<>();
    private final List<Reservation> ready = new ArrayList<>();

    Reservation place(Member member, Work work, int today) {
        if (Stream.concat(waiting.stream(), ready.stream())
                .anyMatch(other -> other.member() == member && other.work() == work)) {
            throw new RefusedException(member.name() + " has already reserved " + work.title());
        }
        Reservation reservation = new Reservation(member, work, today);
        waiting.add(reservation);
        return reservation;
    }

    Optional<Reservation> nextFor(Work work) {
        return waiting.stream().filter(reservation -> reservation.work() == work).findFirst();
    }

    void fulfil(Reservation reservation, Copy copy, int today) {
        waiting.remove(reservation);
        reservation.fulfil(copy, today);
        ready.add(reservation);
    }

    /** Ends the member's claim on the copy, and says whether there was one. */
    boolean collect(Member member, Copy copy) {
        return ready.removeIf(reservation -> reservation.member() == member && reservation.copy() == copy);
    }

    List<Reservation> removeUncollected(int today) {
        List<Reservation> lapsed = ready.stream()
                .filter(reservation -> today > reservation.lastDayToCollect())
                .toList();
        ready.removeAll(lapsed);
        return lapsed;
    }
}
