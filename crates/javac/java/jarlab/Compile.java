package jarlab;

import com.sun.source.util.JavacTask;
import com.sun.tools.javac.api.JavacTool;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Runs javac on one job of the host's after another. {@code src/run.rs} is the other side. */
public final class Compile {
    private Compile() {}

    public static void main(String[] arguments) throws InterruptedException {
        // HostFiles tells what processors write from the host's files by its date, and computing hardly moves the clock.
        Thread.sleep(1000);
        while (true) {
            String[] job = Host.call("job");
            var log = new StringWriter();
            boolean succeeded = false;
            try {
                succeeded = compile(job[0], JdkModule.of(job[1]), log);
            } catch (IOException | RuntimeException | Error failure) {
                failure.printStackTrace(new PrintWriter(log));
            }
            Host.call(succeeded ? "succeeded" : "failed", log.toString());
        }
    }

    private static boolean compile(String folder, List<JdkModule> modules, StringWriter log) throws IOException {
        List<JavaFileObject> sources = new ArrayList<>();
        for (String path : Host.call("sources")) {
            sources.add(new HostFile.Source(path, sources.size()));
        }
        try (var processors = new Processors();
                var files = new HostFiles(folder, modules, processors)) {
            List<Processor> running = processors.load();
            List<String> options = new ArrayList<>(List.of(Host.call("options")));
            options.replaceAll(option -> JdkModule.withoutUnknown(option, modules));
            options.add(running.isEmpty() ? "-proc:none" : "-proc:full");
            JavacTask task = JavacTool.create().getTask(log, files, Compile::report, options, null, sources);
            task.setProcessors(running);
            return task.call();
        }
    }

    private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            Host.call(
                    "error",
                    diagnostic.getSource() instanceof HostFile file ? file.name : "",
                    Long.toString(diagnostic.getPosition()),
                    diagnostic.getCode(),
                    diagnostic.getMessage(Locale.ROOT));
        }
    }
}
