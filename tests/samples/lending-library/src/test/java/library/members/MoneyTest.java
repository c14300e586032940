package library.members;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoneyTest {
    @Test
    void adds() {
        assertEquals(new Money(350), new Money(100).plus(new Money(250)));
    }

    @Test
    void addingZeroChangesNothing() {
        assertEquals(new Money(40), new Money(40).plus(Money.ZERO));
    }

    @Test
    void subtracts() {
        assertEquals(new Money(150), new Money(250).minus(new Money(100)));
    }

    @Test
    void cannotFallBelowZero() {
        assertThrows(IllegalArgumentException.class, () -> new Money(100).minus(new Money(250)));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, -100})
    void cannotBeNegative(int cents) {
        assertThrows(IllegalArgumentException.class, () -> new Money(cents));
    }

    @Test
    void aLargerAmountExceedsASmallerOne() {
        assertTrue(new Money(200).exceeds(new Money(100)));
        assertFalse(new Money(100).exceeds(new Money(200)));
    }

    @ParameterizedTest(name = "{0} cents are {1}")
    @CsvSource({"0, 0.00", "5, 0.05", "50, 0.50", "1234, 12.34"})
    void printsTwoDecimals(int cents, String text) {
        assertEquals(text, new Money(cents).toString());
    }
}
