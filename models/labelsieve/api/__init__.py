"""What the operations take and give, declared once.

The REST schemas, the upload forms and the command options are derived from these classes. `make proto` copies the
package into the client, so it imports only itself, numpy and the standard library.
"""
