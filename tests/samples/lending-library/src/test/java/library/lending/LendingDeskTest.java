package library.lending;

import static library.Branch.BOOK;
import static library.Branch.FILM;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import library.Branch;
import library.members.Money;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class LendingDeskTest {
    private final Branch branch = new Branch();
    private final LendingDesk desk = branch.desk;

    @Nested
    class Lending {
        @Test
        void opensALoan() {
            Loan loan = desk.lend(branch.adult, BOOK);
            assertEquals(List.of(loan), desk.openLoans());
            assertSame(branch.adult, loan.borrower());
        }

        @Test
        void takesTheCopyOffTheShelf() {
            desk.lend(branch.adult, BOOK);
            assertFalse(branch.book.hasCopyOnShelf());
        }

        @Test
        void countsTheLoanPeriodFromToday() {
            branch.pass(4);
            assertEquals(25, desk.lend(branch.adult, BOOK).dueDay());
        }

        @Test
        void countsLoans() {
            desk.lend(branch.adult, BOOK);
            desk.lend(branch.adult, FILM);
            assertEquals(2, desk.loansIssued());
        }

        @Test
        void refusesACopyThatIsOut() {
            desk.lend(branch.adult, BOOK);
            assertThrows(RefusedException.class, () -> desk.lend(branch.neighbour, BOOK));
        }

        @Test
        void refusesAChildAFilmForAdults() {
            Exception refusal = assertThrows(RefusedException.class, () -> desk.lend(branch.child, FILM));
            assertEquals("Young Reader may not borrow The Long Night [F1]", refusal.getMessage());
        }

        @Test
        void refusesAMemberWithAnOverdueLoan() {
            desk.lend(branch.adult, FILM);
            branch.pass(10);
            assertThrows(RefusedException.class, () -> desk.lend(branch.adult, BOOK));
        }

        @Test
        void refusesAChildAFourthBook() {
            for (String barcode : List.of("B2", "B3", "B4")) {
                branch.catalogue.acquire(branch.book, barcode);
                desk.lend(branch.child, barcode);
            }
            assertThrows(RefusedException.class, () -> desk.lend(branch.child, BOOK));
        }
    }

    @Nested
    class Renewing {
        private final Loan loan = desk.lend(branch.adult, BOOK);

        @Test
        void addsALoanPeriod() {
            desk.renew(BOOK);
            assertEquals(42, loan.dueDay());
        }

        @Test
        void worksTwice() {
            desk.renew(BOOK);
            assertDoesNotThrow(() -> desk.renew(BOOK));
        }

        @Test
        void isRefusedTheThirdTime() {
            desk.renew(BOOK);
            desk.renew(BOOK);
            assertThrows(RefusedException.class, () -> desk.renew(BOOK));
        }

        @Test
        void isRefusedOnceOverdue() {
            branch.pass(25);
            assertThrows(RefusedException.class, () -> desk.renew(BOOK));
        }
    }

    @Nested
    class TakingBack {
        private final Loan loan = desk.lend(branch.adult, BOOK);

        @Test
        void closesTheLoan() {
            desk.takeBack(BOOK);
            assertEquals(List.of(), desk.openLoans());
            assertEquals(List.of(loan), branch.adult.history());
        }

        @Test
        void shelvesTheCopy() {
            desk.takeBack(BOOK);
            assertTrue(branch.book.hasCopyOnShelf());
        }

        @Test
        void costsNothingInTime() {
            branch.pass(10);
            assertEquals(Money.ZERO, desk.takeBack(BOOK));
        }

        @Test
        void chargesTheFineToTheAccount() {
            branch.pass(28);
            assertEquals(new Money(100), desk.takeBack(BOOK));
            assertEquals(new Money(100), branch.adult.account().owed());
        }

        @Test
        void isRefusedForACopyOnTheShelf() {
            assertThrows(RefusedException.class, () -> desk.takeBack(FILM));
        }
    }
}
