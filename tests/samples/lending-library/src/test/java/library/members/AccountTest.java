package library.members;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account();

    @Test
    void startsWithNothingOwed() {
        assertEquals(Money.ZERO, account.owed());
    }

    @Nested
    @DisplayName("After a fine")
    class AfterAFine {
        @BeforeEach
        void charge() {
            account.charge(new Money(300));
        }

        @Test
        void theFineIsOwed() {
            assertEquals(new Money(300), account.owed());
        }

        @Test
        void anotherFineAddsToIt() {
            account.charge(new Money(120));
            assertEquals(new Money(420), account.owed());
        }

        @Test
        void aPaymentReducesTheDebt() {
            account.pay(new Money(100));
            assertEquals(new Money(200), account.owed());
        }

        @Test
        void payingItAllClearsTheDebt() {
            account.pay(new Money(300));
            assertEquals(Money.ZERO, account.owed());
        }

        @Test
        void payingTooMuchIsRefused() {
            Exception refusal = assertThrows(IllegalArgumentException.class, () -> account.pay(new Money(500)));
            assertEquals("Only 3.00 is owed", refusal.getMessage());
        }

        @Test
        void aWaiverClearsTheDebt() {
            account.waiveDebt();
            assertEquals(Money.ZERO, account.owed());
        }
    }
}
