/** Field access and floating-point arithmetic: bodies that attract each other. */
public class Fields {
    double x;
    double y;
    double speedX;
    double speedY;

    public static void main(String[] arguments) {
        Fields[] bodies = new Fields[20];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Fields();
            bodies[i].x = i * 7 % 11;
            bodies[i].y = i * 5 % 13;
        }
        for (int step = 0; step < 160_000; step++) {
            for (Fields body : bodies) {
                for (Fields other : bodies) {
                    double dx = other.x - body.x;
                    double dy = other.y - body.y;
                    double pull = 0.001 / (1 + dx * dx + dy * dy);
                    body.speedX += dx * pull;
                    body.speedY += dy * pull;
                }
                body.x += body.speedX;
                body.y += body.speedY;
            }
        }
        System.out.println(bodies[0].x);
    }
}
