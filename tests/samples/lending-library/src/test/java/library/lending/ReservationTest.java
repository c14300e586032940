package library.lending;

import static library.Branch.BOOK;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import library.Branch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class ReservationTest {
    private final Branch branch = new Branch();
    private final LendingDesk desk = branch.desk;

    @Test
    void isRefusedWhileACopyIsOnTheShelf() {
        assertThrows(RefusedException.class, () -> desk.reserve(branch.neighbour, branch.book));
    }

    @Nested
    @DisplayName("Of a book that is out")
    class OfABookThatIsOut {
        private Reservation reservation;

        @BeforeEach
        void reserve() {
            desk.lend(branch.adult, BOOK);
            reservation = desk.reserve(branch.neighbour, branch.book);
        }

        @Test
        void hasNoCopyYet() {
            assertNull(reservation.copy());
        }

        @Test
        void cannotBePlacedTwice() {
            assertThrows(RefusedException.class, () -> desk.reserve(branch.neighbour, branch.book));
        }

        @Test
        void stopsARenewal() {
            assertThrows(RefusedException.class, () -> desk.renew(BOOK));
        }

        @Test
        void getsTheCopyThatComesBack() {
            desk.takeBack(BOOK);
            assertSame(branch.catalogue.find(BOOK), reservation.copy());
        }

        @Test
        void comesBeforeALaterOne() {
            Reservation later = desk.reserve(branch.child, branch.book);
            desk.takeBack(BOOK);
            assertNotNull(reservation.copy());
            assertNull(later.copy());
        }

        @Test
        void keepsTheCopyFromOthers() {
            desk.takeBack(BOOK);
            assertThrows(RefusedException.class, () -> desk.lend(branch.child, BOOK));
        }

        @Test
        void canBeCollected() {
            desk.takeBack(BOOK);
            assertSame(branch.neighbour, desk.lend(branch.neighbour, BOOK).borrower());
        }

        @Test
        void lapsesIfNobodyComes() {
            desk.takeBack(BOOK);
            branch.pass(14);
            assertTrue(branch.book.hasCopyOnShelf());
        }
    }
}
