package library.lending;

import static library.Branch.BOOK;
import static library.Branch.FILM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import library.Branch;
import library.members.Money;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DailyFineTest {
    private final Branch branch = new Branch();

    @ParameterizedTest(name = "{0} days late cost {1} cents")
    @CsvSource({"0, 0", "1, 0", "2, 0", "3, 20", "4, 40", "5, 60", "12, 200"})
    void growsByTheDayAfterTheGrace(int daysLate, int cents) {
        Loan loan = branch.desk.lend(branch.adult, BOOK);
        assertEquals(new Money(cents), loan.fine(loan.dueDay() + daysLate));
    }

    @Test
    void followsTheRateOfTheWork() {
        Loan loan = branch.desk.lend(branch.adult, FILM);
        assertEquals(new Money(150), loan.fine(loan.dueDay() + 5));
    }

    @Test
    void stopsAtTheCap() {
        Loan loan = branch.desk.lend(branch.adult, BOOK);
        assertEquals(new Money(600), loan.fine(365));
    }

    @Test
    void isLowerForChildren() {
        Loan loan = branch.desk.lend(branch.child, BOOK);
        assertTrue(new Money(600).exceeds(loan.fine(365)));
    }
}
