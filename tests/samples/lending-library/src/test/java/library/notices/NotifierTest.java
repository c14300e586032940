package library.notices;

import static library.Branch.BOOK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import library.Branch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotifierTest {
    private final Branch branch = new Branch();
    private final Notifier notifier = branch.notifier;

    @Test
    void refusesANegativeWarningPeriod() {
        assertThrows(IllegalArgumentException.class, () -> new Notifier(-1, 7));
    }

    @ParameterizedTest(name = "{1} by day {0}")
    @CsvSource({"10, 0", "17, 0", "18, 1", "27, 1", "28, 2", "35, 3"})
    void warnsOnceAndThenDemandsWeekly(int days, int notices) {
        branch.desk.lend(branch.adult, BOOK);
        branch.pass(days);
        assertEquals(notices, notifier.post().size());
    }

    @Test
    void aWarningNamesTheDueDay() {
        branch.desk.lend(branch.adult, BOOK);
        branch.pass(18);
        assertEquals("""
                Dear First Reader,
                Tides [B1] is due on day 21.
                Please quote card A-1.""", notifier.post().get(0).text());
    }

    @Test
    void aDemandSaysThatTheLoanIsLate() {
        branch.desk.lend(branch.adult, BOOK);
        branch.pass(28);
        assertTrue(notifier.post().get(1).text().contains("days late"));
    }

    @Test
    void postingEmptiesTheOutbox() {
        branch.desk.lend(branch.adult, BOOK);
        branch.pass(18);
        notifier.post();
        assertEquals(List.of(), notifier.post());
    }

    @Test
    void tellsAMemberThatAReservedWorkIsIn() {
        branch.desk.lend(branch.adult, BOOK);
        branch.desk.reserve(branch.neighbour, branch.book);
        branch.desk.takeBack(BOOK);
        assertSame(branch.neighbour, notifier.post().get(0).recipient());
    }
}
